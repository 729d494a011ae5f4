"""Type a text, and see its counts, its entropy and a code for its characters."""

from fnn_lib.labs.text_entropy.lab import TextEntropy

__all__ = ["TextEntropy"]
