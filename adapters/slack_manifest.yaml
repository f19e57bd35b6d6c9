# Paste this at https://api.slack.com/apps > Create New App > From a manifest.
display_information:
  name: zatsudan
  description: A small-talk bot
features:
  bot_user:
    display_name: zatsudan
  app_home:
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  slash_commands:
    - command: /zatsudan
      description: Reset your talk with the bot, or mute it here
      usage_hint: reset | mute | unmute
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - chat:write
      - im:history
      - commands
      # To hear listed channels, and follow-ups in a thread that do not mention the bot.
      - channels:history
      - groups:history
      # To learn who may mute it.
      - users:read
      - channels:read
      - groups:read
settings:
  socket_mode_enabled: true
  event_subscriptions:
    bot_events:
      - app_mention
      - message.im
      - message.channels
      - message.groups
