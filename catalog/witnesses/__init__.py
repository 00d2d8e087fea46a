"""What a krithi's listings and their pages say of it, where they differ, and how curators settle that."""
