"""The one exception family for failures that a user can put right."""


class UserError(Exception):
    """Its message names the cause and the fix, and is shown without a traceback."""
