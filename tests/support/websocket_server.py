import os
import weakref

from websockets.sync import server


def serve(*arguments, **options):
    """The library's server, which by itself never closes the pipe that stops it."""
    made = server.serve(*arguments, **options)
    for end in (made.shutdown_watcher, made.shutdown_notifier):
        weakref.finalize(made, os.close, end)
    return made
