apiVersion: v1
kind: Namespace
metadata:
  name: dx-shop
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata:
  name: dx-nginx
spec:
  controller: shop.example/dx-nginx
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: shop-frontend-nginx
  namespace: dx-shop
data:
  default.conf: |
    upstream checkout {
      server shop-checkout:80;
    }
    server {
      listen 8080;
      location /api/checkout { proxy_pass http://checkout; }
    }
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: shop-pricing-config
  namespace: dx-shop
data:
  CACHE_TTL_SECONDS: '300'
  CURRENCY: EUR
---
apiVersion: v1
kind: Secret
metadata:
  name: shop-inventory-db
  namespace: dx-shop
stringData:
  username: inventory
  password: test-only
---
apiVersion: v1
kind: Service
metadata:
  name: shop-frontend
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: frontend
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  selector:
    app.kubernetes.io/name: frontend
    app.kubernetes.io/instance: shop
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: shop-checkout
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: checkout
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  selector:
    app.kubernetes.io/name: checkout
    app.kubernetes.io/instance: shop
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: shop-inventory
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: inventory
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  selector:
    app.kubernetes.io/name: inventory
    app.kubernetes.io/instance: shop
  ports:
  - name: http
    port: 8080
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: shop-redis
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: redis
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  selector:
    app.kubernetes.io/name: redis
    app.kubernetes.io/instance: shop
  ports:
  - name: redis
    port: 6379
    targetPort: redis
---
apiVersion: v1
kind: Service
metadata:
  name: shop-cart
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: cart
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  selector:
    app.kubernetes.io/name: cart
    app.kubernetes.io/instance: shop
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: shop-search
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: search
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  selector:
    app.kubernetes.io/name: search
    app.kubernetes.io/instance: shop
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: shop-reviews
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: reviews
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  selector:
    app.kubernetes.io/name: reviews
    app.kubernetes.io/instance: shop
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: shop-wishlist
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: wishlist
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  selector:
    app.kubernetes.io/name: wishlist
    app.kubernetes.io/instance: shop
  ports:
  - name: http
    port: 80
    targetPort: 8080
---
apiVersion: v1
kind: Service
metadata:
  name: shop-recommendations
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: recommendations
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  selector:
    app.kubernetes.io/name: recommendations
    app.kubernetes.io/instance: shop
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: shop-admin
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: admin
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  selector:
    app.kubernetes.io/name: admin
    app.kubernetes.io/instance: shop
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: shop-media
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: media
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  selector:
    app.kubernetes.io/name: media
    app.kubernetes.io/instance: shop
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: shop-catalog
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  selector:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: shop
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: shop-pricing
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: pricing
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  selector:
    app.kubernetes.io/name: pricing
    app.kubernetes.io/instance: shop
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: shop-promotions
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: promotions
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  selector:
    app.kubernetes.io/name: promotions
    app.kubernetes.io/instance: shop
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: shop-sessions
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: sessions
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  selector:
    app.kubernetes.io/name: sessions
    app.kubernetes.io/instance: shop
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop-frontend
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: frontend
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: frontend
      app.kubernetes.io/instance: shop
  template:
    metadata:
      labels:
        app.kubernetes.io/name: frontend
        app.kubernetes.io/instance: shop
        app.kubernetes.io/managed-by: Helm
        helm.sh/chart: shop-3.8.1
    spec:
      terminationGracePeriodSeconds: 1
      volumes:
      - name: conf
        configMap:
          name: shop-frontend-nginx
      containers:
      - name: nginx
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          up=$(sed -n 's/^  server \(.*\);/\1/p' /etc/nginx/conf.d/default.conf)
          echo ok > /www/healthz
          httpd -p 8080 -h /www || exit 1
          echo "$(now) INFO listening on :8080"
          until timeout 3 wget -qO /dev/null "http://$up/" 2>/tmp/err; do sleep 5 & wait $!; done
          while :; do
            if timeout 3 wget -qO /dev/null "http://$up/" 2>/tmp/err; then
              echo "10.244.0.1 - - [$(date '+%d/%b/%Y:%T +0000')] \"POST /api/checkout HTTP/1.1\" 200 312"
            else
              ip=$(grep -oE '[0-9]+(\.[0-9]+){3}' /tmp/err | head -1)
              echo "$(date '+%Y/%m/%d %T') [error] 29#29: *$RANDOM connect() failed (111: Connection refused) while connecting to upstream, client: 10.244.0.1, server: _, request: \"POST /api/checkout HTTP/1.1\", upstream: \"http://$ip:80/api/checkout\"" >&2
              echo "10.244.0.1 - - [$(date '+%d/%b/%Y:%T +0000')] \"POST /api/checkout HTTP/1.1\" 502 157"
            fi
            sleep 7 & wait $!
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
        - name: conf
          mountPath: /etc/nginx/conf.d
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop-checkout
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: checkout
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: checkout
      app.kubernetes.io/instance: shop
  template:
    metadata:
      labels:
        app.kubernetes.io/name: checkout
        app.kubernetes.io/instance: shop
        app.kubernetes.io/managed-by: Helm
        helm.sh/chart: shop-3.8.1
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: checkout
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
          until timeout 3 wget -qO /dev/null "$INVENTORY_URL/" 2>/tmp/err; do sleep 5 & wait $!; done
          while :; do
            if timeout 3 wget -qO /dev/null "$INVENTORY_URL/" 2>/tmp/err; then
              echo ok > /www/healthz
              echo "level=info ts=$(now) msg=\"stock reserved\""
            else
              ip=$(grep -oE '[0-9]+(\.[0-9]+){3}' /tmp/err | head -1)
              rm -f /www/healthz
              echo "level=error ts=$(now) caller=stock.go:88 msg=\"reserve stock\" err=\"Post $INVENTORY_URL/v1/reserve: dial tcp $ip:8080: connect: connection refused\""
            fi
            sleep 7 & wait $!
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
        - name: INVENTORY_URL
          value: http://shop-inventory.dx-shop.svc.cluster.local:8080
        - name: CATALOG_URL
          value: http://shop-catalog
        resources:
          requests:
            cpu: 2m
            memory: 16Mi
          limits:
            memory: 64Mi
      - name: metrics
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
          httpd -p 9102 -h /www || exit 1
          echo "$(now) INFO listening on :9102"
          while :; do
            echo "$(now) INFO heartbeat"
            sleep 60 & wait $!
          done
        ports:
        - name: metrics
          containerPort: 9102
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
  name: shop-inventory
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: inventory
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: inventory
      app.kubernetes.io/instance: shop
  template:
    metadata:
      labels:
        app.kubernetes.io/name: inventory
        app.kubernetes.io/instance: shop
        app.kubernetes.io/managed-by: Helm
        helm.sh/chart: shop-3.8.1
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: inventory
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
        env:
        - name: DB_USER
          valueFrom:
            secretKeyRef:
              name: shop-inventory-db
              key: username
        - name: DB_PASSWORD
          valueFrom:
            secretKeyRef:
              name: shop-inventory-db
              key: password
        resources:
          requests:
            cpu: 2m
            memory: 16Mi
          limits:
            memory: 64Mi
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: shop-redis
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: redis
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  replicas: 1
  serviceName: shop-redis
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app.kubernetes.io/name: redis
      app.kubernetes.io/instance: shop
  template:
    metadata:
      labels:
        app.kubernetes.io/name: redis
        app.kubernetes.io/instance: shop
        app.kubernetes.io/managed-by: Helm
        helm.sh/chart: shop-3.8.1
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: redis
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
          httpd -p 6379 -h /www || exit 1
          echo "$(now) INFO listening on :6379"
          while :; do
            echo "$(now) INFO heartbeat"
            sleep 60 & wait $!
          done
        ports:
        - name: redis
          containerPort: 6379
        readinessProbe:
          httpGet:
            path: /healthz
            port: redis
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
  name: shop-cart
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: cart
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: cart
      app.kubernetes.io/instance: shop
  template:
    metadata:
      labels:
        app.kubernetes.io/name: cart
        app.kubernetes.io/instance: shop
        app.kubernetes.io/managed-by: Helm
        helm.sh/chart: shop-3.8.1
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: cart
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
          until timeout 3 wget -qO /dev/null "http://$REDIS_HOST:$REDIS_PORT/" 2>/tmp/err; do sleep 5 & wait $!; done
          while :; do
            if timeout 3 wget -qO /dev/null "http://$REDIS_HOST:$REDIS_PORT/" 2>/tmp/err; then
              echo "$(now) info: cart saved"
            else
              ip=$(grep -oE '[0-9]+(\.[0-9]+){3}' /tmp/err | head -1)
              echo "[ioredis] Unhandled error event: Error: connect ECONNREFUSED $ip:$REDIS_PORT"
              echo "    at TCPConnectWrap.afterConnect [as oncomplete] (node:net:1555:16)"
            fi
            sleep 7 & wait $!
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
        - name: REDIS_HOST
          value: shop-redis
        - name: REDIS_PORT
          value: '6379'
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
  name: shop-search
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: search
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: search
      app.kubernetes.io/instance: shop
  template:
    metadata:
      labels:
        app.kubernetes.io/name: search
        app.kubernetes.io/instance: shop
        app.kubernetes.io/managed-by: Helm
        helm.sh/chart: shop-3.8.1
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: search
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
  name: shop-search-indexer
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: search-indexer
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: search-indexer
      app.kubernetes.io/instance: shop
  template:
    metadata:
      labels:
        app.kubernetes.io/name: search-indexer
        app.kubernetes.io/instance: shop
        app.kubernetes.io/managed-by: Helm
        helm.sh/chart: shop-3.8.1
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: indexer
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          until timeout 3 wget -qO /dev/null "$CATALOG_URL/" 2>/tmp/err; do sleep 5 & wait $!; done
          while :; do
            if timeout 3 wget -qO /dev/null "$CATALOG_URL/" 2>/tmp/err; then
              echo "$(now) INFO batch indexed docs=250 errors=0 failed=0"
            else
              ip=$(grep -oE '[0-9]+(\.[0-9]+){3}' /tmp/err | head -1)
              echo "$(now) WARN catalog fetch will be retried"
            fi
            sleep 7 & wait $!
          done
        env:
        - name: CATALOG_URL
          value: http://shop-catalog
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
  name: shop-reviews
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: reviews
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: reviews
      app.kubernetes.io/instance: shop
  template:
    metadata:
      labels:
        app.kubernetes.io/name: reviews
        app.kubernetes.io/instance: shop
        app.kubernetes.io/managed-by: Helm
        helm.sh/chart: shop-3.8.1
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: reviews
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
  name: shop-wishlist
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: wishlist
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: wishlist
      app.kubernetes.io/instance: shop
  template:
    metadata:
      labels:
        app.kubernetes.io/name: wishlist
        app.kubernetes.io/instance: shop
        app.kubernetes.io/managed-by: Helm
        helm.sh/chart: shop-3.8.1
        app.kubernetes.io/component: wishlist
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: wishlist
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
  name: shop-digest-mailer
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: digest-mailer
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: digest-mailer
      app.kubernetes.io/instance: shop
  template:
    metadata:
      labels:
        app.kubernetes.io/name: digest-mailer
        app.kubernetes.io/instance: shop
        app.kubernetes.io/managed-by: Helm
        helm.sh/chart: shop-3.8.1
        app.kubernetes.io/component: wishlist
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: mailer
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
  name: shop-recommendations
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: recommendations
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: recommendations
      app.kubernetes.io/instance: shop
  template:
    metadata:
      labels:
        app.kubernetes.io/name: recommendations
        app.kubernetes.io/instance: shop
        app.kubernetes.io/managed-by: Helm
        helm.sh/chart: shop-3.8.1
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: app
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
            if timeout 3 wget -qO /dev/null "http://$RANKER_HOST:8080/" 2>/tmp/err; then
              echo "$(now) INFO ranked"
            else
              ip=$(grep -oE '[0-9]+(\.[0-9]+){3}' /tmp/err | head -1)
              echo "$(now) ERROR recs.client requests.exceptions.ConnectionError: HTTPConnectionPool(host='$RANKER_HOST', port=8080): Max retries exceeded with url: /rank (Caused by NewConnectionError('Failed to establish a new connection: [Errno -2] Name or service not known'))"
            fi
            sleep 7 & wait $!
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
        - name: RANKER_HOST
          value: shop-ranker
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
  name: shop-admin
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: admin
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: admin
      app.kubernetes.io/instance: shop
  template:
    metadata:
      labels:
        app.kubernetes.io/name: admin
        app.kubernetes.io/instance: shop
        app.kubernetes.io/managed-by: Helm
        helm.sh/chart: shop-3.8.1
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: admin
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
kind: Ingress
metadata:
  name: shop-admin
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: admin
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  ingressClassName: dx-nginx
  rules:
  - host: admin.shop.example
    http:
      paths:
      - path: /
        pathType: Prefix
        backend:
          service:
            name: shop-admin
            port:
              number: 8443
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop-media
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: media
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: media
      app.kubernetes.io/instance: shop
  template:
    metadata:
      labels:
        app.kubernetes.io/name: media
        app.kubernetes.io/instance: shop
        app.kubernetes.io/managed-by: Helm
        helm.sh/chart: shop-3.8.1
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: media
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
kind: Ingress
metadata:
  name: shop-media
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: media
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  ingressClassName: traefik-public
  rules:
  - host: media.shop.example
    http:
      paths:
      - path: /
        pathType: Prefix
        backend:
          service:
            name: shop-media
            port:
              name: http
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop-catalog
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: catalog
      app.kubernetes.io/instance: shop
  template:
    metadata:
      labels:
        app.kubernetes.io/name: catalog
        app.kubernetes.io/instance: shop
        app.kubernetes.io/managed-by: Helm
        helm.sh/chart: shop-3.8.1
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: catalog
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
            echo "$(now) INFO GET /static/js/error-boundary.js 200 3ms"
            echo "{\"level\":\"info\",\"msg\":\"cache refreshed\",\"error\":null,\"timeout_ms\":500}"
            echo "$(now) INFO slo window=5m error_rate=0.00 connection_refused=0"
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
        resources:
          requests:
            cpu: 2m
            memory: 16Mi
          limits:
            memory: 64Mi
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop-catalog
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  ingressClassName: dx-nginx
  rules:
  - host: www.shop.example
    http:
      paths:
      - path: /
        pathType: Prefix
        backend:
          service:
            name: shop-catalog
            port:
              name: http
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop-pricing
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: pricing
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: pricing
      app.kubernetes.io/instance: shop
  template:
    metadata:
      labels:
        app.kubernetes.io/name: pricing
        app.kubernetes.io/instance: shop
        app.kubernetes.io/managed-by: Helm
        helm.sh/chart: shop-3.8.1
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: pricing
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          case $CACHE_TTL_SECONDS in *[!0-9]*)
            echo "Exception in thread \"main\" java.lang.NumberFormatException: For input string: \"$CACHE_TTL_SECONDS\""
            echo "    at java.base/java.lang.Integer.parseInt(Integer.java:668)"
            echo "    at example.shop.pricing.Settings.load(Settings.java:41)"
            exit 1;;
          esac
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
            name: shop-pricing-config
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop-promotions
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: promotions
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: promotions
      app.kubernetes.io/instance: shop
  template:
    metadata:
      labels:
        app.kubernetes.io/name: promotions
        app.kubernetes.io/instance: shop
        app.kubernetes.io/managed-by: Helm
        helm.sh/chart: shop-3.8.1
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: promotions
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
kind: StatefulSet
metadata:
  name: shop-sessions
  namespace: dx-shop
  labels:
    app.kubernetes.io/name: sessions
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: shop-3.8.1
spec:
  replicas: 3
  serviceName: shop-sessions
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app.kubernetes.io/name: sessions
      app.kubernetes.io/instance: shop
  template:
    metadata:
      labels:
        app.kubernetes.io/name: sessions
        app.kubernetes.io/instance: shop
        app.kubernetes.io/managed-by: Helm
        helm.sh/chart: shop-3.8.1
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: sessions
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
            if [ -e /tmp/wedged ]; then
              echo "$(now) ERROR [http-nio-8080-exec-4] java.sql.SQLTransientConnectionException: HikariPool-1 - Connection is not available, request timed out after 30000ms."
            else
              echo "$(now) INFO [http-nio-8080-exec-4] session refreshed"
            fi
            sleep 5 & wait $!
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
