# The values that `make k8s` renders k8s/appwalker.yaml with. No secret is generated, so none is committed.
secrets:
  vaultKey: {name: appwalker, key: APPWALKER_VAULT_KEY}
  redisPassword: {name: appwalker, key: APPWALKER_REDIS_PASSWORD}
  s3AccessKey: {name: appwalker, key: APPWALKER_S3_ACCESS_KEY}
  s3SecretKey: {name: appwalker, key: APPWALKER_S3_SECRET_KEY}
