"""The steps of revision 0002, one for each part of the schema."""
