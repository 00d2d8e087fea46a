"""The pages for readers: plain HTML, of published krithis only."""
