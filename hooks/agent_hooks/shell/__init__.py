"""Shell analysis: parse, resolve, then list the effects. No part of a command is ever executed."""
