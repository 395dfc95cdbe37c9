# Create the app at https://api.slack.com/apps, "From a manifest".
# For Socket Mode, which needs no public address.
display_information:
  name: Muster
  description: Changes Kubernetes, and breaks it on purpose, from one sentence and one tap
features:
  bot_user:
    display_name: muster
    always_online: true
  app_home: # without these, nobody can send the bot a direct message
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  slash_commands:
    - command: /muster # any name works
      description: Ask Muster, in a channel that it has been invited to
      usage_hint: status payment-gateway
      should_escape: true
oauth_config:
  scopes:
    bot:
      - app_mentions:read # messages that mention the bot, and no others in a channel
      - chat:write # post and update cards
      - commands # the slash command
      - im:history # direct messages to the bot
      # - users:read # these two are for `directory: true`
      # - users:read.email
settings:
  event_subscriptions:
    bot_events:
      - app_mention
      - message.im
  interactivity:
    is_enabled: true
  org_deploy_enabled: false
  socket_mode_enabled: true
  token_rotation_enabled: false
