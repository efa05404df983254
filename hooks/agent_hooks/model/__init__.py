"""The data that travels along the route: what a call would do, and the answer to it."""
