"""What may hold an agent at its stop. Each gate's `judge` takes a Stop, and answers None to leave it to the next."""
