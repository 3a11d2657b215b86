"""Describing a program. Nothing here touches a card."""
