"""The flat model: slots, vocabularies, fills, templates and rulings."""
