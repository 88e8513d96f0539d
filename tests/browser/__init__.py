"""The pages in headless Chromium, on one server and one store that all of these tests share."""
