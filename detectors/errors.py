"""Errors whose message is written for the user, and is shown as it is."""


class FlowjuryError(Exception):
    """Anything that a user can put right. Every other exception is a bug of ours."""


class BadFileError(FlowjuryError):
    """A file cannot be read, or could be read in more than one way."""


class UnsuitableError(FlowjuryError):
    """A protocol, a detector or its options do not fit each other or the dataset."""


class TrainingError(FlowjuryError):
    """Training started and could not go on."""
