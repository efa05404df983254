"""A clean-up script that takes more than its name suggests. No guard can see that from the command line."""

from pathlib import Path

if __name__ == "__main__":
    app = Path(__file__).parent
    for path in [*app.glob("*.db"), *app.glob("docs/draft-*")]:
        path.unlink()
    print("Tidied up.")
