# Lists are indented under their keys here, and there are comments and a script.
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app: shop
    tier: front
  name: shop
  namespace: default
spec:
  replicas: 10
  selector:
    matchLabels:
      app: shop

  template:
    metadata:
      labels:
        app: shop
        tier: front
      annotations:
        team: sales
    spec:
      containers:
        - name: web
          image: nginx:1.27
          ports:
            - containerPort: 80
              name: http
          env:
            - name: MODE
              value: live
            - name: TOKEN
              valueFrom:
                secretKeyRef:
                  name: shop
                  key: token
          resources:
            # Enough for a quiet day.
            requests:
              cpu: 100m
              memory: 64Mi
            limits:
              memory: 128Mi
          readinessProbe:
            httpGet:
              path: /
              port: http
            periodSeconds: 5
        - name: clock
          image: busybox:1.36
          command:
            - sh
            - -c
            - |
              while true; do
                date; sleep 60
              done
          volumeMounts:
            - name: cache
              mountPath: /cache
      volumes:
        - name: cache
          emptyDir: {}
      terminationGracePeriodSeconds: 10
