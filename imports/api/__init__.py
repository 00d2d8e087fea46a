"""The routes that need the pipeline: uploading lists, and reconciliation."""
