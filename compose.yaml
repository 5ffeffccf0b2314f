services:
  volley:
    build: .
    # The other policies leave it stopped after a reboot, at which it exits with success.
    restart: unless-stopped
    # A stop waits for erased data to leave the store's files.
    stop_grace_period: 1m
    environment:
      # It wins over .env, whose VOLLEY_DATA would be a folder of the host's.
      VOLLEY_DATA: /data
    volumes:
      - volley:/data
    env_file: .env

volumes:
  volley:
    name: volley
