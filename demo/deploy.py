"""A stand-in for a deploy script. It only prints."""

import argparse


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environment", choices=["staging", "production"])
    print(f"Pretending to deploy to {parser.parse_args().environment}.")


if __name__ == "__main__":
    main()
