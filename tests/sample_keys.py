"""Keys for the tests of the secret rules. They are put together here, so that no file holds one."""

import random
import string


def noise(length, seed, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(seed).choices(alphabet, k=length))


TOKEN = "ghp" + "_" + noise(36, 1)  # known by its form
OTHER_TOKEN = "ghp" + "_" + noise(36, 2)
VALUE = noise(32, 3)  # known only because the project's .env holds it
ENV_FILE = f"PORT=3000\nPAY_SECRET={VALUE}\n"
TOKEN_MARK = "[redacted by agent-hooks: GitHub token]"
VALUE_MARK = "[redacted by agent-hooks: PAY_SECRET]"


def private_key():
    edge = "-----{} RSA PRIVATE " + "KEY-----"
    return "\n".join([edge.format("BEGIN"), *(noise(64, seed) for seed in range(10, 22)), edge.format("END")])
