"""One hook process, and the route that the library and `explain` share with it."""
