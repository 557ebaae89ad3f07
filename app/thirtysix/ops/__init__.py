"""The work behind the operator's commands: settings, the data folder, serving and backups."""
