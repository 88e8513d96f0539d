"""The built-in formats. Each is found through the `rebut.formats` entry point, as anyone else's is."""
