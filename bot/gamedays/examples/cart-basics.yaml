# In `make demo`, say: game day cart-basics
hypothesis: Shoppers can use their carts while one pod is lost, overloaded, or cut off from redis.
service: cart
env: staging
steps:
  - kill one pod
  - 80% cpu for 15s
  - cut it off from redis for 15s
