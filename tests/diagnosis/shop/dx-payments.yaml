apiVersion: v1
kind: Namespace
metadata:
  name: dx-payments
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: refunds-rules
  namespace: dx-payments
data:
  rules.yaml: |
    maxDays: 30
---
apiVersion: v1
kind: Service
metadata:
  name: ledger
  namespace: dx-payments
  labels:
    app: ledger
spec:
  selector:
    app: ledger
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: fraud-scorer
  namespace: dx-payments
  labels:
    app: fraud-scorer
spec:
  selector:
    app: fraud-scorer
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: payments-api
  namespace: dx-payments
  labels:
    app: payments-api
spec:
  selector:
    app: payments-api
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: payments-api-docs
  namespace: dx-payments
  labels:
    app: payments-api-docs
spec:
  selector:
    app: payments-api-docs
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: receipts
  namespace: dx-payments
  labels:
    app: receipts
spec:
  selector:
    app: receipts
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: refunds
  namespace: dx-payments
  labels:
    app: refunds
spec:
  selector:
    app: refunds
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: invoicer
  namespace: dx-payments
  labels:
    app: invoicer
spec:
  selector:
    app: invoicer
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: tax-service
  namespace: dx-payments
  labels:
    app: tax-service
spec:
  selector:
    app: tax-service
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: billing
  namespace: dx-payments
  labels:
    app: billing
spec:
  selector:
    app: billing
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: settlement
  namespace: dx-payments
  labels:
    app: settlement
spec:
  selector:
    app: settlement
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: card-gateway
  namespace: dx-payments
  labels:
    app: card-gateway
spec:
  selector:
    app: card-gateway
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: disputes
  namespace: dx-payments
  labels:
    app: disputes
spec:
  selector:
    app: disputes
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: tokenizer
  namespace: dx-payments
  labels:
    app: tokenizer
spec:
  selector:
    app: tokenizer
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: risk-engine
  namespace: dx-payments
  labels:
    app: risk-engine
spec:
  selector:
    app: risk-engine
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: subscriptions
  namespace: dx-payments
  labels:
    app: subscriptions
spec:
  selector:
    app: subscriptions
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: wallet
  namespace: dx-payments
  labels:
    app: wallet
spec:
  selector:
    app: wallet
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ledger
  namespace: dx-payments
  labels:
    app: ledger
spec:
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app: ledger
  template:
    metadata:
      labels:
        app: ledger
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: ledger
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          echo "$(now) INFO loading account cache"
          dd if=/dev/zero of=/dev/null bs=60M count=1 2>/dev/null || exit $?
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
            memory: 128Mi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: fraud-scorer
  namespace: dx-payments
  labels:
    app: fraud-scorer
spec:
  replicas: 1
  selector:
    matchLabels:
      app: fraud-scorer
  template:
    metadata:
      labels:
        app: fraud-scorer
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: scorer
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
            memory: 128Mi
      - name: log-shipper
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          echo "$(now) [info] [input:tail] reading backlog"
          sleep 5
          exec dd if=/dev/zero bs=80M count=1 of=/dev/null
        resources:
          requests:
            cpu: 2m
            memory: 16Mi
          limits:
            memory: 24Mi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: payments-api
  namespace: dx-payments
  labels:
    app: payments-api
spec:
  replicas: 1
  selector:
    matchLabels:
      app: payments-api
  template:
    metadata:
      labels:
        app: payments-api
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: api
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
apiVersion: apps/v1
kind: Deployment
metadata:
  name: payments-api-docs
  namespace: dx-payments
  labels:
    app: payments-api-docs
spec:
  replicas: 1
  selector:
    matchLabels:
      app: payments-api-docs
  template:
    metadata:
      labels:
        app: payments-api-docs
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: docs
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
            echo "$(now) INFO GET /docs/error-codes.html 200"
            sleep 15 & wait $!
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
        - name: STATUS_PAGE_URL
          value: https://status.psp.example.com/v1
        - name: SMTP_HOST
          value: smtp.mail.example.net:587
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
  name: receipts
  namespace: dx-payments
  labels:
    app: receipts
spec:
  replicas: 1
  selector:
    matchLabels:
      app: receipts
  template:
    metadata:
      labels:
        app: receipts
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: receipts
        image: localhost/receipts:1.9.0
        imagePullPolicy: Never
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
apiVersion: apps/v1
kind: Deployment
metadata:
  name: refunds
  namespace: dx-payments
  labels:
    app: refunds
spec:
  replicas: 1
  selector:
    matchLabels:
      app: refunds
  template:
    metadata:
      labels:
        app: refunds
    spec:
      terminationGracePeriodSeconds: 1
      volumes:
      - name: rules
        configMap:
          name: refunds-rules-v2
      containers:
      - name: refunds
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
        volumeMounts:
        - name: rules
          mountPath: /etc/refunds
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: invoicer
  namespace: dx-payments
  labels:
    app: invoicer
spec:
  replicas: 1
  selector:
    matchLabels:
      app: invoicer
  template:
    metadata:
      labels:
        app: invoicer
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: invoicer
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
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tax-service
  namespace: dx-payments
  labels:
    app: tax-service
spec:
  replicas: 1
  selector:
    matchLabels:
      app: tax-service
  template:
    metadata:
      labels:
        app: tax-service
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: tax
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          exec gunicorn --bind :8080 tax.wsgi
        resources:
          requests:
            cpu: 2m
            memory: 16Mi
          limits:
            memory: 64Mi
        ports:
        - name: http
          containerPort: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: billing
  namespace: dx-payments
  labels:
    app: billing
spec:
  replicas: 1
  selector:
    matchLabels:
      app: billing
  template:
    metadata:
      labels:
        app: billing
    spec:
      terminationGracePeriodSeconds: 1
      initContainers:
      - name: db-migrate
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          echo "Flyway Community Edition 9.22.3"
          echo "Migrating schema public to version 42 - add vat id"
          echo "ERROR: Migration V42__add_vat_id.sql failed: column \"vat_id\" of relation \"invoices\" already exists"
          exit 1
        resources:
          requests:
            cpu: 2m
            memory: 16Mi
          limits:
            memory: 64Mi
      containers:
      - name: billing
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
apiVersion: apps/v1
kind: Deployment
metadata:
  name: settlement
  namespace: dx-payments
  labels:
    app: settlement
spec:
  replicas: 1
  selector:
    matchLabels:
      app: settlement
  template:
    metadata:
      labels:
        app: settlement
    spec:
      terminationGracePeriodSeconds: 1
      initContainers:
      - name: wait-for-keys
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          until [ -s /run/keys/signing.pem ]; do
            echo "$(now) waiting for /run/keys/signing.pem"
            sleep 10 & wait $!
          done
        resources:
          requests:
            cpu: 2m
            memory: 16Mi
          limits:
            memory: 64Mi
        volumeMounts:
        - name: keys
          mountPath: /run/keys
      volumes:
      - name: keys
        emptyDir: {}
      containers:
      - name: settlement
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
apiVersion: apps/v1
kind: Deployment
metadata:
  name: card-gateway
  namespace: dx-payments
  labels:
    app: card-gateway
spec:
  replicas: 1
  selector:
    matchLabels:
      app: card-gateway
  template:
    metadata:
      labels:
        app: card-gateway
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: gateway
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
      - name: auth-proxy
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          sleep 5
          httpd -f -p "$LISTEN_PORT" -h /www 2>/dev/null
          echo "$(date '+%Y/%m/%d %T') [emerg] 1#1: bind() to 0.0.0.0:$LISTEN_PORT failed (98: Address already in use)"
          exit 1
        env:
        - name: LISTEN_PORT
          value: '8080'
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
  name: disputes
  namespace: dx-payments
  labels:
    app: disputes
spec:
  replicas: 1
  selector:
    matchLabels:
      app: disputes
  template:
    metadata:
      labels:
        app: disputes
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: disputes
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          if grep -q v2 /www/index.html; then
            echo "$(now) INFO starting disputes"
            echo "panic: runtime error: invalid memory address or nil pointer dereference"
            echo "[signal SIGSEGV: segmentation violation code=0x1 addr=0x18 pc=0x7a41c2]"
            echo; echo "goroutine 1 [running]:"
            echo "main.newRouter(0x0)"; echo "    /src/cmd/disputes/main.go:57 +0x42"
            exit 2
          fi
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
apiVersion: apps/v1
kind: Deployment
metadata:
  name: payouts-worker
  namespace: dx-payments
  labels:
    app: payouts-worker
spec:
  replicas: 1
  selector:
    matchLabels:
      app: payouts-worker
  template:
    metadata:
      labels:
        app: payouts-worker
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: worker
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          echo "$(now) INFO worker booting"
          echo "Traceback (most recent call last):"
          echo '  File "/app/worker.py", line 7, in <module>'
          echo "    from payouts.sepa import Batch"
          echo "ModuleNotFoundError: No module named 'sepaxml'"
          echo "$(now) INFO flushing telemetry, shutting down"
          exit 1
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
  name: tokenizer
  namespace: dx-payments
  labels:
    app: tokenizer
spec:
  replicas: 1
  selector:
    matchLabels:
      app: tokenizer
  template:
    metadata:
      labels:
        app: tokenizer
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: tokenizer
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
        livenessProbe:
          httpGet:
            path: /healthz
            port: 8081
          periodSeconds: 5
          timeoutSeconds: 3
          failureThreshold: 2
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: risk-engine
  namespace: dx-payments
  labels:
    app: risk-engine
spec:
  replicas: 1
  selector:
    matchLabels:
      app: risk-engine
  template:
    metadata:
      labels:
        app: risk-engine
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: engine
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          echo "$(now) INFO Starting RiskEngineApplication using Java 21"
          echo "$(now) INFO loading rule set, about 60 s"
          sleep 60 & wait $!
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
        livenessProbe:
          httpGet:
            path: /healthz
            port: http
          periodSeconds: 5
          timeoutSeconds: 3
          initialDelaySeconds: 3
          failureThreshold: 2
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: subscriptions
  namespace: dx-payments
  labels:
    app: subscriptions
spec:
  replicas: 1
  selector:
    matchLabels:
      app: subscriptions
  template:
    metadata:
      labels:
        app: subscriptions
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: subscriptions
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
apiVersion: apps/v1
kind: Deployment
metadata:
  name: wallet
  namespace: dx-payments
  labels:
    app: wallet
spec:
  replicas: 1
  selector:
    matchLabels:
      app: wallet
  template:
    metadata:
      labels:
        app: wallet
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: wallet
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
