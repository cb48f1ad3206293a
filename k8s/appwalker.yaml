# Written by `make k8s` from helm/appwalker and helm/k8s-values.yaml. Change those, not this.
---
# Source: appwalker/templates/gateway.yaml
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: appwalker-gateway
  labels:
    app.kubernetes.io/name: appwalker
    app.kubernetes.io/instance: "appwalker"
    app.kubernetes.io/component: gateway
    app.kubernetes.io/version: "0.1.0"
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: appwalker
      app.kubernetes.io/instance: "appwalker"
      app.kubernetes.io/component: gateway
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector: {}
      ports:
        - port: 8750

---
# Source: appwalker/templates/network-policies.yaml
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: appwalker
  labels:
    app.kubernetes.io/name: appwalker
    app.kubernetes.io/instance: "appwalker"
    app.kubernetes.io/version: "0.1.0"
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: appwalker
      app.kubernetes.io/instance: "appwalker"
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: NotIn, values: [redis, s3]}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector: {}
      ports:
        - port: 9464
  egress:
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
    - to:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: appwalker
              app.kubernetes.io/instance: "appwalker"
              app.kubernetes.io/component: redis
      ports:
        - port: 6379
    - to:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: appwalker
              app.kubernetes.io/instance: "appwalker"
              app.kubernetes.io/component: s3
      ports:
        - port: 9000
---
# Source: appwalker/templates/network-policies.yaml
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: appwalker-apps
  labels:
    app.kubernetes.io/name: appwalker
    app.kubernetes.io/instance: "appwalker"
    app.kubernetes.io/component: apps
    app.kubernetes.io/version: "0.1.0"
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: appwalker
      app.kubernetes.io/instance: "appwalker"
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: In, values: ["walk","actuator"]}
  policyTypes: [Egress]
  egress:
    - to:
        - namespaceSelector: {}
        - ipBlock:
            cidr: 0.0.0.0/0
            except:
            - 169.254.0.0/16
        - ipBlock:
            cidr: ::/0
            except:
            - fe80::/10
            - fd00:ec2::/32
---
# Source: appwalker/templates/network-policies.yaml
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: appwalker-redis
  labels:
    app.kubernetes.io/name: appwalker
    app.kubernetes.io/instance: "appwalker"
    app.kubernetes.io/component: redis
    app.kubernetes.io/version: "0.1.0"
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: appwalker
      app.kubernetes.io/instance: "appwalker"
      app.kubernetes.io/component: redis
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: appwalker
              app.kubernetes.io/instance: "appwalker"
      ports:
        - port: 6379
---
# Source: appwalker/templates/network-policies.yaml
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: appwalker-s3
  labels:
    app.kubernetes.io/name: appwalker
    app.kubernetes.io/instance: "appwalker"
    app.kubernetes.io/component: s3
    app.kubernetes.io/version: "0.1.0"
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: appwalker
      app.kubernetes.io/instance: "appwalker"
      app.kubernetes.io/component: s3
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: appwalker
              app.kubernetes.io/instance: "appwalker"
      ports:
        - port: 9000

---
# Source: appwalker/templates/disruption-budgets.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: appwalker-actuator
  labels:
    app.kubernetes.io/name: appwalker
    app.kubernetes.io/instance: "appwalker"
    app.kubernetes.io/component: actuator
    app.kubernetes.io/version: "0.1.0"
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: appwalker
      app.kubernetes.io/instance: "appwalker"
      app.kubernetes.io/component: actuator
---
# Source: appwalker/templates/disruption-budgets.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: appwalker-deduper
  labels:
    app.kubernetes.io/name: appwalker
    app.kubernetes.io/instance: "appwalker"
    app.kubernetes.io/component: deduper
    app.kubernetes.io/version: "0.1.0"
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: appwalker
      app.kubernetes.io/instance: "appwalker"
      app.kubernetes.io/component: deduper
---
# Source: appwalker/templates/disruption-budgets.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: appwalker-diagnostics
  labels:
    app.kubernetes.io/name: appwalker
    app.kubernetes.io/instance: "appwalker"
    app.kubernetes.io/component: diagnostics
    app.kubernetes.io/version: "0.1.0"
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: appwalker
      app.kubernetes.io/instance: "appwalker"
      app.kubernetes.io/component: diagnostics
---
# Source: appwalker/templates/disruption-budgets.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: appwalker-emitter
  labels:
    app.kubernetes.io/name: appwalker
    app.kubernetes.io/instance: "appwalker"
    app.kubernetes.io/component: emitter
    app.kubernetes.io/version: "0.1.0"
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: appwalker
      app.kubernetes.io/instance: "appwalker"
      app.kubernetes.io/component: emitter
---
# Source: appwalker/templates/disruption-budgets.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: appwalker-frontier
  labels:
    app.kubernetes.io/name: appwalker
    app.kubernetes.io/instance: "appwalker"
    app.kubernetes.io/component: frontier
    app.kubernetes.io/version: "0.1.0"
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: appwalker
      app.kubernetes.io/instance: "appwalker"
      app.kubernetes.io/component: frontier

---
# Source: appwalker/templates/service-account.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: appwalker
  labels:
    app.kubernetes.io/name: appwalker
    app.kubernetes.io/instance: "appwalker"
    app.kubernetes.io/version: "0.1.0"
automountServiceAccountToken: false

---
# Source: appwalker/templates/settings.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: appwalker
  labels:
    app.kubernetes.io/name: appwalker
    app.kubernetes.io/instance: "appwalker"
    app.kubernetes.io/version: "0.1.0"
data:
  APPWALKER_LOG_LEVEL: info
  APPWALKER_REDIS_URL: "redis://appwalker-redis:6379/0"
  APPWALKER_S3_ENDPOINT: "http://appwalker-s3:9000"
  APPWALKER_S3_BUCKET: "appwalker"

---
# Source: appwalker/templates/bundled-redis.yaml
apiVersion: v1
kind: Service
metadata:
  name: appwalker-redis
  labels:
    app.kubernetes.io/name: appwalker
    app.kubernetes.io/instance: "appwalker"
    app.kubernetes.io/component: redis
    app.kubernetes.io/version: "0.1.0"
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: appwalker
    app.kubernetes.io/instance: "appwalker"
    app.kubernetes.io/component: redis
  ports:
    - {name: redis, port: 6379}
---
# Source: appwalker/templates/bundled-s3.yaml
apiVersion: v1
kind: Service
metadata:
  name: appwalker-s3
  labels:
    app.kubernetes.io/name: appwalker
    app.kubernetes.io/instance: "appwalker"
    app.kubernetes.io/component: s3
    app.kubernetes.io/version: "0.1.0"
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: appwalker
    app.kubernetes.io/instance: "appwalker"
    app.kubernetes.io/component: s3
  ports:
    - {name: s3, port: 9000}
---
# Source: appwalker/templates/gateway.yaml
apiVersion: v1
kind: Service
metadata:
  name: appwalker-gateway
  labels:
    app.kubernetes.io/name: appwalker
    app.kubernetes.io/instance: "appwalker"
    app.kubernetes.io/component: gateway
    app.kubernetes.io/version: "0.1.0"
spec:
  selector:
    app.kubernetes.io/name: appwalker
    app.kubernetes.io/instance: "appwalker"
    app.kubernetes.io/component: gateway
  ports:
    - {name: http, port: 8750, targetPort: http}
---
# Source: appwalker/templates/metrics.yaml
apiVersion: v1
kind: Service
metadata:
  name: appwalker-metrics
  labels:
    app.kubernetes.io/name: appwalker
    app.kubernetes.io/instance: "appwalker"
    app.kubernetes.io/component: metrics
    app.kubernetes.io/version: "0.1.0"
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: appwalker
    app.kubernetes.io/instance: "appwalker"
    appwalker/metrics: "true"
  ports:
    - {name: metrics, port: 9464, targetPort: metrics}

---
# Source: appwalker/templates/deployments.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: appwalker-actuator
  labels:
    app.kubernetes.io/name: appwalker
    app.kubernetes.io/instance: "appwalker"
    app.kubernetes.io/component: actuator
    app.kubernetes.io/version: "0.1.0"
spec:
  replicas: 2
  revisionHistoryLimit: 3
  selector:
    matchLabels:
      app.kubernetes.io/name: appwalker
      app.kubernetes.io/instance: "appwalker"
      app.kubernetes.io/component: actuator
  template:
    metadata:
      labels:
        app.kubernetes.io/component: actuator
        app.kubernetes.io/instance: appwalker
        app.kubernetes.io/name: appwalker
        app.kubernetes.io/version: 0.1.0
        appwalker/metrics: "true"
      annotations:
        checksum/settings: "6445a5156311a9c6cab838cdc15b9f3a9e45208c8669c4c5f8b14522e7c61652"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        runAsGroup: 10001
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: appwalker
      terminationGracePeriodSeconds: 35
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: appwalker
              app.kubernetes.io/instance: "appwalker"
              app.kubernetes.io/component: actuator
      containers:
        - name: actuator
          image: "appwalker:0.1.0"
          imagePullPolicy: IfNotPresent
          args: ["worker","actuator"]
          envFrom:
            - configMapRef:
                name: appwalker
          env:
            - name: APPWALKER_REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {"key":"APPWALKER_REDIS_PASSWORD","name":"appwalker"}
            - name: APPWALKER_S3_ACCESS_KEY
              valueFrom:
                secretKeyRef: {"key":"APPWALKER_S3_ACCESS_KEY","name":"appwalker"}
            - name: APPWALKER_S3_SECRET_KEY
              valueFrom:
                secretKeyRef: {"key":"APPWALKER_S3_SECRET_KEY","name":"appwalker"}
            - name: APPWALKER_VAULT_KEY
              valueFrom:
                secretKeyRef: {"key":"APPWALKER_VAULT_KEY","name":"appwalker"}
            - name: "APPWALKER_BROWSERS"
              value: "2"
            - name: "APPWALKER_CHROMIUM_ARGS"
              value: "--no-sandbox"
            - name: "APPWALKER_DRAIN_S"
              value: "25"
            - name: "APPWALKER_METRICS_PORT"
              value: "9464"
          ports:
            - name: metrics
              containerPort: 9464
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            failureThreshold: 4
            periodSeconds: 15
            timeoutSeconds: 10
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            failureThreshold: 3
            periodSeconds: 10
            timeoutSeconds: 10
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            failureThreshold: 45
            periodSeconds: 2
            timeoutSeconds: 5
          resources:
            limits:
              memory: 3Gi
            requests:
              cpu: "1"
              memory: 1Gi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: shm, mountPath: /dev/shm}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 2Gi}
        - name: shm
          emptyDir: {medium: Memory, sizeLimit: 1Gi}
---
# Source: appwalker/templates/deployments.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: appwalker-deduper
  labels:
    app.kubernetes.io/name: appwalker
    app.kubernetes.io/instance: "appwalker"
    app.kubernetes.io/component: deduper
    app.kubernetes.io/version: "0.1.0"
spec:
  replicas: 1
  revisionHistoryLimit: 3
  selector:
    matchLabels:
      app.kubernetes.io/name: appwalker
      app.kubernetes.io/instance: "appwalker"
      app.kubernetes.io/component: deduper
  template:
    metadata:
      labels:
        app.kubernetes.io/component: deduper
        app.kubernetes.io/instance: appwalker
        app.kubernetes.io/name: appwalker
        app.kubernetes.io/version: 0.1.0
        appwalker/metrics: "true"
      annotations:
        checksum/settings: "6445a5156311a9c6cab838cdc15b9f3a9e45208c8669c4c5f8b14522e7c61652"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        runAsGroup: 10001
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: appwalker
      terminationGracePeriodSeconds: 35
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: appwalker
              app.kubernetes.io/instance: "appwalker"
              app.kubernetes.io/component: deduper
      containers:
        - name: deduper
          image: "appwalker:0.1.0"
          imagePullPolicy: IfNotPresent
          args: ["worker","deduper"]
          envFrom:
            - configMapRef:
                name: appwalker
          env:
            - name: APPWALKER_REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {"key":"APPWALKER_REDIS_PASSWORD","name":"appwalker"}
            - name: APPWALKER_S3_ACCESS_KEY
              valueFrom:
                secretKeyRef: {"key":"APPWALKER_S3_ACCESS_KEY","name":"appwalker"}
            - name: APPWALKER_S3_SECRET_KEY
              valueFrom:
                secretKeyRef: {"key":"APPWALKER_S3_SECRET_KEY","name":"appwalker"}
            - name: APPWALKER_VAULT_KEY
              valueFrom:
                secretKeyRef: {"key":"APPWALKER_VAULT_KEY","name":"appwalker"}
            - name: "APPWALKER_DRAIN_S"
              value: "25"
            - name: "APPWALKER_METRICS_PORT"
              value: "9464"
          ports:
            - name: metrics
              containerPort: 9464
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            failureThreshold: 4
            periodSeconds: 15
            timeoutSeconds: 10
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            failureThreshold: 3
            periodSeconds: 10
            timeoutSeconds: 10
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            failureThreshold: 45
            periodSeconds: 2
            timeoutSeconds: 5
          resources:
            limits:
              memory: 1Gi
            requests:
              cpu: 100m
              memory: 192Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 1Gi}
---
# Source: appwalker/templates/deployments.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: appwalker-diagnostics
  labels:
    app.kubernetes.io/name: appwalker
    app.kubernetes.io/instance: "appwalker"
    app.kubernetes.io/component: diagnostics
    app.kubernetes.io/version: "0.1.0"
spec:
  replicas: 1
  revisionHistoryLimit: 3
  selector:
    matchLabels:
      app.kubernetes.io/name: appwalker
      app.kubernetes.io/instance: "appwalker"
      app.kubernetes.io/component: diagnostics
  template:
    metadata:
      labels:
        app.kubernetes.io/component: diagnostics
        app.kubernetes.io/instance: appwalker
        app.kubernetes.io/name: appwalker
        app.kubernetes.io/version: 0.1.0
        appwalker/metrics: "true"
      annotations:
        checksum/settings: "6445a5156311a9c6cab838cdc15b9f3a9e45208c8669c4c5f8b14522e7c61652"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        runAsGroup: 10001
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: appwalker
      terminationGracePeriodSeconds: 35
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: appwalker
              app.kubernetes.io/instance: "appwalker"
              app.kubernetes.io/component: diagnostics
      containers:
        - name: diagnostics
          image: "appwalker:0.1.0"
          imagePullPolicy: IfNotPresent
          args: ["worker","diagnostics"]
          envFrom:
            - configMapRef:
                name: appwalker
          env:
            - name: APPWALKER_REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {"key":"APPWALKER_REDIS_PASSWORD","name":"appwalker"}
            - name: APPWALKER_S3_ACCESS_KEY
              valueFrom:
                secretKeyRef: {"key":"APPWALKER_S3_ACCESS_KEY","name":"appwalker"}
            - name: APPWALKER_S3_SECRET_KEY
              valueFrom:
                secretKeyRef: {"key":"APPWALKER_S3_SECRET_KEY","name":"appwalker"}
            - name: APPWALKER_VAULT_KEY
              valueFrom:
                secretKeyRef: {"key":"APPWALKER_VAULT_KEY","name":"appwalker"}
            - name: "APPWALKER_DRAIN_S"
              value: "25"
            - name: "APPWALKER_METRICS_PORT"
              value: "9464"
          ports:
            - name: metrics
              containerPort: 9464
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            failureThreshold: 4
            periodSeconds: 15
            timeoutSeconds: 10
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            failureThreshold: 3
            periodSeconds: 10
            timeoutSeconds: 10
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            failureThreshold: 45
            periodSeconds: 2
            timeoutSeconds: 5
          resources:
            limits:
              memory: 1Gi
            requests:
              cpu: 100m
              memory: 192Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 1Gi}
---
# Source: appwalker/templates/deployments.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: appwalker-emitter
  labels:
    app.kubernetes.io/name: appwalker
    app.kubernetes.io/instance: "appwalker"
    app.kubernetes.io/component: emitter
    app.kubernetes.io/version: "0.1.0"
spec:
  replicas: 1
  revisionHistoryLimit: 3
  selector:
    matchLabels:
      app.kubernetes.io/name: appwalker
      app.kubernetes.io/instance: "appwalker"
      app.kubernetes.io/component: emitter
  template:
    metadata:
      labels:
        app.kubernetes.io/component: emitter
        app.kubernetes.io/instance: appwalker
        app.kubernetes.io/name: appwalker
        app.kubernetes.io/version: 0.1.0
        appwalker/metrics: "true"
      annotations:
        checksum/settings: "6445a5156311a9c6cab838cdc15b9f3a9e45208c8669c4c5f8b14522e7c61652"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        runAsGroup: 10001
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: appwalker
      terminationGracePeriodSeconds: 35
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: appwalker
              app.kubernetes.io/instance: "appwalker"
              app.kubernetes.io/component: emitter
      containers:
        - name: emitter
          image: "appwalker:0.1.0"
          imagePullPolicy: IfNotPresent
          args: ["worker","emitter"]
          envFrom:
            - configMapRef:
                name: appwalker
          env:
            - name: APPWALKER_REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {"key":"APPWALKER_REDIS_PASSWORD","name":"appwalker"}
            - name: APPWALKER_S3_ACCESS_KEY
              valueFrom:
                secretKeyRef: {"key":"APPWALKER_S3_ACCESS_KEY","name":"appwalker"}
            - name: APPWALKER_S3_SECRET_KEY
              valueFrom:
                secretKeyRef: {"key":"APPWALKER_S3_SECRET_KEY","name":"appwalker"}
            - name: APPWALKER_VAULT_KEY
              valueFrom:
                secretKeyRef: {"key":"APPWALKER_VAULT_KEY","name":"appwalker"}
            - name: "APPWALKER_DRAIN_S"
              value: "25"
            - name: "APPWALKER_METRICS_PORT"
              value: "9464"
          ports:
            - name: metrics
              containerPort: 9464
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            failureThreshold: 4
            periodSeconds: 15
            timeoutSeconds: 10
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            failureThreshold: 3
            periodSeconds: 10
            timeoutSeconds: 10
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            failureThreshold: 45
            periodSeconds: 2
            timeoutSeconds: 5
          resources:
            limits:
              memory: 1Gi
            requests:
              cpu: 100m
              memory: 192Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 1Gi}
---
# Source: appwalker/templates/deployments.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: appwalker-frontier
  labels:
    app.kubernetes.io/name: appwalker
    app.kubernetes.io/instance: "appwalker"
    app.kubernetes.io/component: frontier
    app.kubernetes.io/version: "0.1.0"
spec:
  replicas: 1
  revisionHistoryLimit: 3
  selector:
    matchLabels:
      app.kubernetes.io/name: appwalker
      app.kubernetes.io/instance: "appwalker"
      app.kubernetes.io/component: frontier
  template:
    metadata:
      labels:
        app.kubernetes.io/component: frontier
        app.kubernetes.io/instance: appwalker
        app.kubernetes.io/name: appwalker
        app.kubernetes.io/version: 0.1.0
        appwalker/metrics: "true"
      annotations:
        checksum/settings: "6445a5156311a9c6cab838cdc15b9f3a9e45208c8669c4c5f8b14522e7c61652"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        runAsGroup: 10001
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: appwalker
      terminationGracePeriodSeconds: 35
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: appwalker
              app.kubernetes.io/instance: "appwalker"
              app.kubernetes.io/component: frontier
      containers:
        - name: frontier
          image: "appwalker:0.1.0"
          imagePullPolicy: IfNotPresent
          args: ["worker","frontier"]
          envFrom:
            - configMapRef:
                name: appwalker
          env:
            - name: APPWALKER_REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {"key":"APPWALKER_REDIS_PASSWORD","name":"appwalker"}
            - name: APPWALKER_S3_ACCESS_KEY
              valueFrom:
                secretKeyRef: {"key":"APPWALKER_S3_ACCESS_KEY","name":"appwalker"}
            - name: APPWALKER_S3_SECRET_KEY
              valueFrom:
                secretKeyRef: {"key":"APPWALKER_S3_SECRET_KEY","name":"appwalker"}
            - name: APPWALKER_VAULT_KEY
              valueFrom:
                secretKeyRef: {"key":"APPWALKER_VAULT_KEY","name":"appwalker"}
            - name: "APPWALKER_DRAIN_S"
              value: "25"
            - name: "APPWALKER_METRICS_PORT"
              value: "9464"
          ports:
            - name: metrics
              containerPort: 9464
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            failureThreshold: 4
            periodSeconds: 15
            timeoutSeconds: 10
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            failureThreshold: 3
            periodSeconds: 10
            timeoutSeconds: 10
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            failureThreshold: 45
            periodSeconds: 2
            timeoutSeconds: 5
          resources:
            limits:
              memory: 1Gi
            requests:
              cpu: 100m
              memory: 192Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 1Gi}

---
# Source: appwalker/templates/gateway.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: appwalker-gateway
  labels:
    app.kubernetes.io/name: appwalker
    app.kubernetes.io/instance: "appwalker"
    app.kubernetes.io/component: gateway
    app.kubernetes.io/version: "0.1.0"
spec:
  replicas: 1
  revisionHistoryLimit: 3
  selector:
    matchLabels:
      app.kubernetes.io/name: appwalker
      app.kubernetes.io/instance: "appwalker"
      app.kubernetes.io/component: gateway
  template:
    metadata:
      labels:
        app.kubernetes.io/component: gateway
        app.kubernetes.io/instance: appwalker
        app.kubernetes.io/name: appwalker
        app.kubernetes.io/version: 0.1.0
      annotations:
        checksum/settings: "6445a5156311a9c6cab838cdc15b9f3a9e45208c8669c4c5f8b14522e7c61652"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        runAsGroup: 10001
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: appwalker
      terminationGracePeriodSeconds: 35
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: appwalker
              app.kubernetes.io/instance: "appwalker"
              app.kubernetes.io/component: gateway
      containers:
        - name: gateway
          image: "appwalker:0.1.0"
          imagePullPolicy: IfNotPresent
          args: ["serve","--host","0.0.0.0","--port","8750"]
          envFrom:
            - configMapRef:
                name: appwalker
          env:
            - name: APPWALKER_REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {"key":"APPWALKER_REDIS_PASSWORD","name":"appwalker"}
            - name: APPWALKER_S3_ACCESS_KEY
              valueFrom:
                secretKeyRef: {"key":"APPWALKER_S3_ACCESS_KEY","name":"appwalker"}
            - name: APPWALKER_S3_SECRET_KEY
              valueFrom:
                secretKeyRef: {"key":"APPWALKER_S3_SECRET_KEY","name":"appwalker"}
            - name: APPWALKER_VAULT_KEY
              valueFrom:
                secretKeyRef: {"key":"APPWALKER_VAULT_KEY","name":"appwalker"}
            - name: "APPWALKER_DENY_HOSTS"
              value: "appwalker-gateway:8750"
          ports:
            - name: http
              containerPort: 8750
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            failureThreshold: 4
            periodSeconds: 15
            timeoutSeconds: 10
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            failureThreshold: 3
            periodSeconds: 10
            timeoutSeconds: 10
          startupProbe:
            httpGet: {path: /healthz, port: http}
            failureThreshold: 45
            periodSeconds: 2
            timeoutSeconds: 5
          resources:
            limits:
              memory: 1Gi
            requests:
              cpu: 100m
              memory: 192Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 1Gi}
---
# Source: appwalker/templates/bundled-redis.yaml
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: appwalker-redis
  labels:
    app.kubernetes.io/name: appwalker
    app.kubernetes.io/instance: "appwalker"
    app.kubernetes.io/component: redis
    app.kubernetes.io/version: "0.1.0"
spec:
  replicas: 1
  serviceName: appwalker-redis
  selector:
    matchLabels:
      app.kubernetes.io/name: appwalker
      app.kubernetes.io/instance: "appwalker"
      app.kubernetes.io/component: redis
  template:
    metadata:
      labels:
        app.kubernetes.io/name: appwalker
        app.kubernetes.io/instance: "appwalker"
        app.kubernetes.io/component: redis
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        runAsGroup: 10001
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: redis
          image: "redis:7.2-alpine"
          command: [redis-server]
          args: [
            --port, "6379", --dir, /data, --requirepass, "$(REDISCLI_AUTH)",
            --appendonly, "yes", --appendfsync, everysec, --save, "",
            --maxmemory, "512mb", --maxmemory-policy, noeviction]
          env:
            - name: REDISCLI_AUTH
              valueFrom:
                secretKeyRef: {"key":"APPWALKER_REDIS_PASSWORD","name":"appwalker"}
          livenessProbe:
            tcpSocket: {port: redis}
            initialDelaySeconds: 10
            timeoutSeconds: 5
          readinessProbe:
            exec:
              command: [sh, -c, "redis-cli -p 6379 ping | grep -q PONG"]
            periodSeconds: 3
            timeoutSeconds: 5
          ports:
            - {name: redis, containerPort: 6379}
          resources:
            limits:
              memory: 1Gi
            requests:
              cpu: 100m
              memory: 256Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 64Mi}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 2Gi

---
# Source: appwalker/templates/bundled-s3.yaml
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: appwalker-s3
  labels:
    app.kubernetes.io/name: appwalker
    app.kubernetes.io/instance: "appwalker"
    app.kubernetes.io/component: s3
    app.kubernetes.io/version: "0.1.0"
spec:
  replicas: 1
  serviceName: appwalker-s3
  selector:
    matchLabels:
      app.kubernetes.io/name: appwalker
      app.kubernetes.io/instance: "appwalker"
      app.kubernetes.io/component: s3
  template:
    metadata:
      labels:
        app.kubernetes.io/name: appwalker
        app.kubernetes.io/instance: "appwalker"
        app.kubernetes.io/component: s3
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        runAsGroup: 10001
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: s3
          image: "pgsty/silo:RELEASE.2026-09-03T13-18-01Z"
          args: [server, --address, ":9000", --certs-dir, /tmp/certs, /data]
          env:
            - name: MINIO_ROOT_USER
              valueFrom:
                secretKeyRef: {"key":"APPWALKER_S3_ACCESS_KEY","name":"appwalker"}
            - name: MINIO_ROOT_PASSWORD
              valueFrom:
                secretKeyRef: {"key":"APPWALKER_S3_SECRET_KEY","name":"appwalker"}
            - {name: MINIO_BROWSER, value: "off"}
            - {name: MINIO_UPDATE, value: "off"}
            - {name: HOME, value: /tmp}
          livenessProbe:
            httpGet: {path: /minio/health/live, port: s3}
            initialDelaySeconds: 30
            timeoutSeconds: 10
          readinessProbe:
            httpGet: {path: /minio/health/cluster, port: s3}
            periodSeconds: 3
            timeoutSeconds: 10
          ports:
            - {name: s3, containerPort: 9000}
          resources:
            limits:
              memory: 1Gi
            requests:
              cpu: 100m
              memory: 256Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 64Mi}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 20Gi
