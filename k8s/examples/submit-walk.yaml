# Submits a walk and follows it: `kubectl create -f k8s/examples/submit-walk.yaml`.
# The Job fails where the walk has findings at or above --fail-on, or could not do its job.
apiVersion: batch/v1
kind: Job
metadata:
  generateName: appwalker-walk-
spec:
  backoffLimit: 3
  activeDeadlineSeconds: 3600
  ttlSecondsAfterFinished: 86400
  podFailurePolicy:
    rules:
      - action: FailJob
        onExitCodes: {operator: In, values: [1]}
  template:
    metadata:
      # The network policies know a walk's pod by these.
      labels:
        app.kubernetes.io/name: appwalker
        app.kubernetes.io/instance: appwalker
        app.kubernetes.io/component: walk
    spec:
      restartPolicy: Never
      serviceAccountName: appwalker
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: walk
          image: appwalker:0.1.0
          # With the Job's id as the walk's, a second pod follows the same walk.
          args: [submit, "https://staging.example.com", --id, "$(JOB_UID)", --time-limit, 10m, --wait, --out, /tmp/out]
          envFrom:
            - configMapRef: {name: appwalker}
            - secretRef: {name: appwalker}
          env:
            - name: JOB_UID
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['batch.kubernetes.io/controller-uid']
          resources:
            requests: {cpu: 100m, memory: 192Mi}
            limits: {memory: 1Gi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 1Gi}
