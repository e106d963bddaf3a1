"""Settings, from `postroom.toml` and the environment."""
