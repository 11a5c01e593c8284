"""A course's YAML files as typed objects."""
