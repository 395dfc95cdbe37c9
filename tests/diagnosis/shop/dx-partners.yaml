apiVersion: v1
kind: Namespace
metadata:
  name: dx-partners
  labels:
    pod-security.kubernetes.io/enforce: baseline
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: dx-partners-image-policy
webhooks:
- name: image-policy.shop.example
  admissionReviewVersions:
  - v1
  sideEffects: None
  failurePolicy: Fail
  timeoutSeconds: 2
  namespaceSelector:
    matchLabels:
      kubernetes.io/metadata.name: dx-partners
  objectSelector:
    matchLabels:
      origin: vendor
  rules:
  - apiGroups:
    - ''
    apiVersions:
    - v1
    operations:
    - CREATE
    resources:
    - pods
    scope: Namespaced
  clientConfig:
    service:
      namespace: dx-partners
      name: image-policy
      path: /validate
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: partners-compute
  namespace: dx-partners
spec:
  hard:
    requests.memory: 256Mi
---
apiVersion: v1
kind: Service
metadata:
  name: feed-importer
  namespace: dx-partners
  labels:
    app: feed-importer
spec:
  selector:
    app: feed-importer
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: sftp-bridge
  namespace: dx-partners
  labels:
    app: sftp-bridge
spec:
  selector:
    app: sftp-bridge
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: shipping-adapter
  namespace: dx-partners
  labels:
    app: shipping-adapter
spec:
  selector:
    app: shipping-adapter
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: feed-importer
  namespace: dx-partners
  labels:
    app: feed-importer
spec:
  replicas: 1
  selector:
    matchLabels:
      app: feed-importer
  template:
    metadata:
      labels:
        app: feed-importer
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: importer
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          echo ok > /www/healthz
          httpd -p 8080 -h /www || exit 1
          echo "$(now) INFO listening on :8080"
          while :; do
            echo "$(now) INFO heartbeat"
            sleep 60 & wait $!
          done
        ports:
        - name: http
          containerPort: 8080
        readinessProbe:
          httpGet:
            path: /healthz
            port: http
          periodSeconds: 5
          timeoutSeconds: 3
        resources:
          requests:
            cpu: 2m
            memory: 160Mi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sftp-bridge
  namespace: dx-partners
  labels:
    app: sftp-bridge
spec:
  replicas: 1
  selector:
    matchLabels:
      app: sftp-bridge
  template:
    metadata:
      labels:
        app: sftp-bridge
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: sftp
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          echo ok > /www/healthz
          httpd -p 8080 -h /www || exit 1
          echo "$(now) INFO listening on :8080"
          while :; do
            echo "$(now) INFO heartbeat"
            sleep 60 & wait $!
          done
        ports:
        - name: http
          containerPort: 8080
        readinessProbe:
          httpGet:
            path: /healthz
            port: http
          periodSeconds: 5
          timeoutSeconds: 3
        resources:
          requests:
            cpu: 2m
            memory: 16Mi
          limits:
            memory: 64Mi
        securityContext:
          capabilities:
            add:
            - NET_ADMIN
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shipping-adapter
  namespace: dx-partners
  labels:
    app: shipping-adapter
spec:
  replicas: 1
  selector:
    matchLabels:
      app: shipping-adapter
  template:
    metadata:
      labels:
        app: shipping-adapter
        origin: vendor
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: adapter
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          echo ok > /www/healthz
          httpd -p 8080 -h /www || exit 1
          echo "$(now) INFO listening on :8080"
          while :; do
            echo "$(now) INFO heartbeat"
            sleep 60 & wait $!
          done
        ports:
        - name: http
          containerPort: 8080
        readinessProbe:
          httpGet:
            path: /healthz
            port: http
          periodSeconds: 5
          timeoutSeconds: 3
        resources:
          requests:
            cpu: 2m
            memory: 16Mi
          limits:
            memory: 64Mi
