# Times in which nothing is changed and no drill begins. There are none by default. Examples:
#
# - name: 双11 封网
#   from: 2027-11-10 20:00
#   until: 2027-11-12 02:00
#   envs: [prod]
#
# - name: Weekend
#   from: fri 18:00             # every week; a bare 18:00 means every day
#   until: mon 09:00
#   timezone: Europe/Berlin     # by default, that of the configuration
#   clusters: [prod-east]
#   services: [payment-gateway]
