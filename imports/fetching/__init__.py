"""The only code that reaches the network, one policy to a file. `web` puts them together."""
