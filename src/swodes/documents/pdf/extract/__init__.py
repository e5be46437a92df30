"""What is on each page: runs of text, panels, form fields and layers. It knows nothing of their order."""
