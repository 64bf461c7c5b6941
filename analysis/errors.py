"""The one exception that means "the user can fix this"."""


class InputError(ValueError):
    """Carries the message that the page, the API and the command line all show. Anything else is a bug."""
