"""What is in force at each place in a document, and putting one claim to the judge under it."""
