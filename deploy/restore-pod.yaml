# Holds Muster's volume while Muster is stopped, so that a backup can be put there. See docs/operations.md.
apiVersion: v1
kind: Pod
metadata: {name: muster-restore}
spec:
  restartPolicy: Never
  automountServiceAccountToken: false
  terminationGracePeriodSeconds: 1
  securityContext: {runAsNonRoot: true, runAsUser: 10001, runAsGroup: 10001, fsGroup: 10001, seccompProfile: {type: RuntimeDefault}}
  containers:
    - name: restore
      image: registry.example.com/muster:0.1.0   # yours, or any with a shell
      command: [sleep, "3600"]
      workingDir: /var/lib/muster
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      volumeMounts: [{name: data, mountPath: /var/lib/muster}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: muster}}]
