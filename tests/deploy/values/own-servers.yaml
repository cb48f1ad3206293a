redis: {url: "rediss+sentinel://walker@sentinel-0.data,sentinel-1:26380/main/2"}
s3: {endpoint: "https://store.example.com", bucket: walks, region: eu-west-1, prefix: teams/web}
secrets:
  vaultKey: {name: vault}
  redisPassword: {name: redis, key: password}
  redisSentinelPassword: {name: redis, key: sentinel}
  s3AccessKey: {name: store}
  s3SecretKey: {name: store}
  redisCa: {name: authority}
  s3Ca: {name: authority, key: store.pem}
services:
  actuator:
    autoscaling: {enabled: true}
