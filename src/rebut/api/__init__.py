"""The public functions. Each is written once, as a coroutine function, and `blocking` makes its plain twin."""
