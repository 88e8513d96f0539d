"""The checks that take understanding, by a language model or by the embedded encoders."""
