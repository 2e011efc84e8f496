"""The one error that a person is shown in place of a traceback."""


class InputError(Exception):
    """A call or a file that cannot be used. The message names the place and the cause."""
