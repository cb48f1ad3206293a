"""Reading and writing text: phrases, word lists, masking, formatting and text files."""
