apiVersion: v1
kind: Namespace
metadata:
  name: dx-platform
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: discovery
  namespace: dx-platform
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: discovery
  namespace: dx-platform
rules:
- apiGroups:
  - ''
  resources:
  - services
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: discovery
  namespace: dx-platform
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: discovery
subjects:
- kind: ServiceAccount
  name: discovery
  namespace: dx-platform
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: flags-config
  namespace: dx-platform
data:
  LOG_LEVEL: info
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: notifier-settings
  namespace: dx-platform
data:
  FLAGS_URL: http://flags:80
  BATCH_SIZE: '50'
---
apiVersion: v1
kind: Service
metadata:
  name: flags
  namespace: dx-platform
  labels:
    app: flags
spec:
  selector:
    app: flags
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: accounts
  namespace: dx-platform
  labels:
    app: accounts
spec:
  selector:
    app: accounts
  ports:
  - name: http
    port: 8080
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: loyalty
  namespace: dx-platform
  labels:
    app: loyalty
spec:
  selector:
    app: loyalty
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: image-resizer
  namespace: dx-platform
  labels:
    app: image-resizer
spec:
  selector:
    app: image-resizer
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: log-agent
  namespace: dx-platform
  labels:
    app: log-agent
spec:
  selector:
    matchLabels:
      app: log-agent
  template:
    metadata:
      labels:
        app: log-agent
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: fluent-bit
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          while :; do
            echo "[$(now)] [ info] [input:tail:tail.0] watching /var/log/nginx/error.log"
            echo "[$(now)] [ info] [output:forward] flushed chunks=4 retries=0 errors=0"
            sleep 15 & wait $!
          done
        resources:
          requests:
            cpu: 2m
            memory: 16Mi
          limits:
            memory: 64Mi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: flags
  namespace: dx-platform
  labels:
    app: flags
spec:
  replicas: 1
  selector:
    matchLabels:
      app: flags
  template:
    metadata:
      labels:
        app: flags
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: flags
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
        envFrom:
        - configMapRef:
            name: flags-config
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: secrets-sync
  namespace: dx-platform
  labels:
    app: secrets-sync
spec:
  replicas: 1
  selector:
    matchLabels:
      app: secrets-sync
  template:
    metadata:
      labels:
        app: secrets-sync
    spec:
      terminationGracePeriodSeconds: 1
      serviceAccountName: vault-reader
      containers:
      - name: sync
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          while :; do
            echo "$(now) INFO heartbeat"
            sleep 60 & wait $!
          done
        resources:
          requests:
            cpu: 2m
            memory: 16Mi
          limits:
            memory: 64Mi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: peer-watcher
  namespace: dx-platform
  labels:
    app: peer-watcher
spec:
  replicas: 1
  selector:
    matchLabels:
      app: peer-watcher
  template:
    metadata:
      labels:
        app: peer-watcher
    spec:
      terminationGracePeriodSeconds: 1
      serviceAccountName: discovery
      containers:
      - name: watcher
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          sa=/var/run/secrets/kubernetes.io/serviceaccount
          ns=$(cat $sa/namespace)
          while :; do
            if timeout 4 wget -qO /dev/null --header "Authorization: Bearer $(cat $sa/token)" "https://$KUBERNETES_SERVICE_HOST/api/v1/namespaces/$ns/pods?limit=1" 2>/tmp/err; then
              echo "I$(date '+%m%d %T') 1 main.go:71] peers synced"
            elif grep -q 403 /tmp/err; then
              echo "E$(date '+%m%d %T').104233       1 reflector.go:150] Failed to watch *v1.Pod: failed to list *v1.Pod: pods is forbidden: User \"system:serviceaccount:$ns:discovery\" cannot list resource \"pods\" in API group \"\" in the namespace \"$ns\""
            fi
            sleep 15 & wait $!
          done
        resources:
          requests:
            cpu: 2m
            memory: 16Mi
          limits:
            memory: 64Mi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: accounts
  namespace: dx-platform
  labels:
    app: accounts
spec:
  replicas: 1
  selector:
    matchLabels:
      app: accounts
  template:
    metadata:
      labels:
        app: accounts
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: accounts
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
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: accounts-from-edge-only
  namespace: dx-platform
spec:
  podSelector:
    matchLabels:
      app: accounts
  policyTypes:
  - Ingress
  ingress:
  - from:
    - podSelector:
        matchLabels:
          tier: edge
    ports:
    - port: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: loyalty
  namespace: dx-platform
  labels:
    app: loyalty
spec:
  replicas: 1
  selector:
    matchLabels:
      app: loyalty
  template:
    metadata:
      labels:
        app: loyalty
        tier: backend
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: loyalty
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
            echo "level=error ts=$(now) msg=\"load account\" err=\"Get $ACCOUNTS_URL/v1/me: context deadline exceeded (Client.Timeout exceeded while awaiting headers)\""
            sleep 10 & wait $!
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
        env:
        - name: ACCOUNTS_URL
          value: http://accounts:8080
        resources:
          requests:
            cpu: 2m
            memory: 16Mi
          limits:
            memory: 64Mi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: audit-forwarder
  namespace: dx-platform
  labels:
    app: audit-forwarder
spec:
  replicas: 1
  selector:
    matchLabels:
      app: audit-forwarder
  template:
    metadata:
      labels:
        app: audit-forwarder
    spec:
      terminationGracePeriodSeconds: 1
      dnsPolicy: None
      dnsConfig:
        nameservers:
        - 10.96.0.53
      containers:
      - name: forwarder
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          while :; do
            if timeout 3 wget -qO /dev/null "http://$SINK_HOST:5432/" 2>/tmp/err; then
              echo "$(now) INFO forwarded"
            else
              ip=$(grep -oE '[0-9]+(\.[0-9]+){3}' /tmp/err | head -1)
              echo "$(now) ERROR [main] e.s.audit.Sink - java.net.UnknownHostException: $SINK_HOST: Temporary failure in name resolution"
            fi
            sleep 7 & wait $!
          done
        env:
        - name: SINK_HOST
          value: postgres.dx-data.svc.cluster.local
        resources:
          requests:
            cpu: 2m
            memory: 16Mi
          limits:
            memory: 64Mi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: image-resizer
  namespace: dx-platform
  labels:
    app: image-resizer
spec:
  replicas: 1
  selector:
    matchLabels:
      app: image-resizer
  template:
    metadata:
      labels:
        app: image-resizer
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: resizer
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
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: image-resizer
  namespace: dx-platform
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: image-resizer
  minReplicas: 1
  maxReplicas: 4
  metrics:
  - type: Resource
    resource:
      name: cpu
      target:
        type: Utilization
        averageUtilization: 70
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: notifier
  namespace: dx-platform
  labels:
    app: notifier
spec:
  replicas: 1
  selector:
    matchLabels:
      app: notifier
  template:
    metadata:
      labels:
        app: notifier
    spec:
      terminationGracePeriodSeconds: 1
      initContainers:
      - name: settle
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          until timeout 3 wget -qO /dev/null http://flags; do sleep 5; done
        resources:
          requests:
            cpu: 2m
            memory: 16Mi
          limits:
            memory: 64Mi
      containers:
      - name: notifier
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          while :; do
            if timeout 3 wget -qO /dev/null "$FLAGS_URL/" 2>/tmp/err; then
              echo "$(now) info: flags refreshed"
            else
              ip=$(grep -oE '[0-9]+(\.[0-9]+){3}' /tmp/err | head -1)
              echo "$(now) error: FetchError: request to $FLAGS_URL/v1/flags failed, reason: connect ECONNREFUSED $ip:${FLAGS_URL##*:}"
            fi
            sleep 7 & wait $!
          done
        resources:
          requests:
            cpu: 2m
            memory: 16Mi
          limits:
            memory: 64Mi
        envFrom:
        - configMapRef:
            name: notifier-settings
