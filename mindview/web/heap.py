"""Tune glibc's allocator for a server that reads in bursts and then idles. Others are left as they are."""

import ctypes

M_ARENA_MAX = -8
REUSED_BYTES = 12 << 20


def tune() -> None:
    # Threads would get heaps of their own, each to keep its largest answer.
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(M_ARENA_MAX, 1)
    # It keeps twice the largest block that it has freed. With less, each batch of work needs new pages.
    bytes(REUSED_BYTES)


def give_back() -> None:
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
