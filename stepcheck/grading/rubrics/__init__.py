"""What is asked, and the verified model answer."""
