from support.tiles import core

__all__ = ["core"]
