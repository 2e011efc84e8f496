"""What each step of a document is (a claim, a definition or a condition), and when it may be called wrong.

`walking` goes through the document. It hands each link to `openings`, `chains`, `arrows` or `goals`, which
share one `state`. `suspicion` has the last word on every accusation.
"""
