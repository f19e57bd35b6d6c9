"""Reading dialogues: from files, folders, archives and corpus cards."""
