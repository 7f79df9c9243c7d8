"""What users assert about a stored document, and the document with those assertions applied."""
