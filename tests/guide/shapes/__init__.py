from .impl import Box

__all__ = ["Box"]
