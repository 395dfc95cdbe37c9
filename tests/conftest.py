import signal

pytest_plugins = ["tests.support.sandbox", "tests.support.rig", "tests.support.postgres"]

# A shell's background job ignores Ctrl-C, and so would each process that a test starts and then interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)
