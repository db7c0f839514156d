"""The files of MUC-4: flat templates, objects, role fillers, histories, texts and the archive."""
